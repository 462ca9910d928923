  before_script:
    - apt-get update -qq && apt-get install -y -qq g++
