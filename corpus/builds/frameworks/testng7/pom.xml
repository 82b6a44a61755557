<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>frameworks</artifactId><version>1</version></parent>
  <artifactId>testng7</artifactId>
  <dependencies>
    <dependency><groupId>builds</groupId><artifactId>counter</artifactId><version>1</version><scope>test</scope></dependency>
    <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>7.10.2</version><scope>test</scope></dependency>
  </dependencies>
</project>
