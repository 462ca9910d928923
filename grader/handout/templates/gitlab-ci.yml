check:
  image: python:3.13-slim
  timeout: 15m
{% if java %}
  before_script:
    - apt-get update -qq && apt-get install -y -qq default-jdk-headless
{% endif %}
  script:
    - pip install -r requirements.txt
    - grader check --all --html report.html --junit junit.xml
  artifacts:
    when: always
    paths:
      - report.html
    reports:
      junit: junit.xml
