<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dovetail</groupId>
    <artifactId>dovetail-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dovetail-store-tests</artifactId>
  <description>Runs Dovetail against HDFS, S3 and catalogs on the loopback interface</description>

  <properties>
    <test.jvm.flags>-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1</test.jvm.flags>
    <no.settings>${project.basedir}/../cli/src/test/no-settings</no.settings>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.dovetail</groupId>
      <artifactId>dovetail-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.iceberg</groupId>
      <artifactId>iceberg-core</artifactId>
      <version>${iceberg.version}</version>
      <classifier>tests</classifier>
      <scope>test</scope>
    </dependency>
    <!-- The shaded hadoop-minicluster, whose Jetty does not clash with that of S3Proxy. -->
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client-minicluster</artifactId>
      <version>3.4.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.kerby</groupId>
      <artifactId>kerb-simplekdc</artifactId>
      <version>2.1.2</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.gaul</groupId>
      <artifactId>s3proxy</artifactId>
      <version>2.6.0</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>ch.qos.logback</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <!-- Its clients for clouds: the tests keep their objects in memory. -->
        <exclusion>
          <groupId>com.azure</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.amazonaws</groupId>
          <artifactId>*</artifactId>
        </exclusion>
        <exclusion>
          <groupId>com.google.auto.service</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Keeps the tests away from the settings and credentials of whoever runs them. -->
          <environmentVariables>
            <PYICEBERG_HOME>${no.settings}</PYICEBERG_HOME>
            <HADOOP_CONF_DIR>${no.settings}</HADOOP_CONF_DIR>
            <AWS_CONFIG_FILE>${no.settings}/none</AWS_CONFIG_FILE>
            <AWS_SHARED_CREDENTIALS_FILE>${no.settings}/none</AWS_SHARED_CREDENTIALS_FILE>
            <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <!-- A Kerberos login holds for a whole JVM. -->
              <reuseForks>false</reuseForks>
              <environmentVariables>
                <HADOOP_CONF_DIR>${no.settings}</HADOOP_CONF_DIR>
                <AWS_CONFIG_FILE>${no.settings}/none</AWS_CONFIG_FILE>
                <AWS_SHARED_CREDENTIALS_FILE>${no.settings}/none</AWS_SHARED_CREDENTIALS_FILE>
                <AWS_EC2_METADATA_DISABLED>true</AWS_EC2_METADATA_DISABLED>
              </environmentVariables>
              <systemPropertyVariables>
                <dovetail.jar>${project.basedir}/../cli/target/dovetail.jar</dovetail.jar>
              </systemPropertyVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
