<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent><groupId>builds</groupId><artifactId>disagreeing</artifactId><version>1</version></parent>
  <artifactId>unforked</artifactId>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version><scope>test</scope></dependency>
  </dependencies>
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration><forkCount>0</forkCount></configuration>
      </plugin>
    </plugins>
  </build>
</project>
