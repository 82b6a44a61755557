<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>tied</artifactId><version>1</version></parent>
  <artifactId>testng</artifactId>
  <dependencies>
    <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.10.2</version><scope>test</scope></dependency>
  </dependencies>
</project>
