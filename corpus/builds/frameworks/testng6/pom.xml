<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>frameworks</artifactId><version>1</version></parent>
  <artifactId>testng6</artifactId>
  <dependencies>
    <dependency><groupId>builds</groupId><artifactId>counter</artifactId><version>1</version><scope>test</scope></dependency>
    <dependency><groupId>org.testng</groupId><artifactId>testng</artifactId><version>6.14.3</version><scope>test</scope></dependency>
  </dependencies>
</project>
