<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>disagreeing</artifactId><version>1</version></parent>
  <artifactId>dry</artifactId>
  <dependencies>
    <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.10.2</version><scope>test</scope></dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration><test>ChosenTest#chosen</test></configuration>
      </plugin>
    </plugins>
  </build>
</project>
