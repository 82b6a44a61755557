<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>frameworks</artifactId><version>1</version></parent>
  <artifactId>junit4</artifactId>
  <dependencies>
    <dependency><groupId>builds</groupId><artifactId>counter</artifactId><version>1</version><scope>test</scope></dependency>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.12</version><scope>test</scope></dependency>
  </dependencies>
</project>
