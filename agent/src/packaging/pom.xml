<!-- Names the libraries that the agent needs, so that the user's own Maven or Gradle can fetch them. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>assertgap</groupId>
  <artifactId>agent-libraries</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-analysis</artifactId><version>9.11.1</version></dependency>
    <dependency><groupId>org.ow2.asm</groupId><artifactId>asm-commons</artifactId><version>9.11.1</version></dependency>
  </dependencies>
</project>
