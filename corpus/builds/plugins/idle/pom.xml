<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>plugins</artifactId><version>1</version></parent>
  <artifactId>idle</artifactId>
</project>
