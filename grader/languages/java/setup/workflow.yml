      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "25"
