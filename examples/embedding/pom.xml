<?xml version="1.0" encoding="UTF-8"?>
<!-- A project of your own. After "mvn install" in Millrace's checkout: mvn compile exec:java -Dexec.args='SOURCE TARGET' -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>embedding</artifactId>
  <version>1.0</version>

  <properties>
    <millrace.version>0.1.0</millrace.version>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <exec.mainClass>Embedding</exec.mainClass>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.millrace</groupId>
      <artifactId>millrace-agent</artifactId>
      <version>${millrace.version}</version>
    </dependency>
    <!-- Databases. The other connectors end in file, bus and code. -->
    <dependency>
      <groupId>dev.millrace</groupId>
      <artifactId>millrace-connector-sql</artifactId>
      <version>${millrace.version}</version>
      <scope>runtime</scope>
    </dependency>
    <!-- The drivers log through SLF4J, which warns if a program has no logger. Use your own if you have one. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>.</sourceDirectory>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
      </plugin>
    </plugins>
  </build>
</project>
