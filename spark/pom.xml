<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.dovetail</groupId>
    <artifactId>dovetail-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>dovetail-spark-parent</artifactId>
  <packaging>pom</packaging>
  <description>How each Spark line compiles, packages and tests the sources in common/</description>

  <modules>
    <module>4.1</module>
    <module>3.5</module>
  </modules>

  <properties>
    <!-- The newest release that the catalogs refuse. -->
    <old-iceberg.version>1.11.0</old-iceberg.version>
    <test.jvm.flags>-Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1</test.jvm.flags>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- Iceberg and Hadoop are the cluster's. -->
      <dependency>
        <groupId>dev.dovetail</groupId>
        <artifactId>dovetail-table-iceberg</artifactId>
        <version>${project.version}</version>
        <exclusions>
          <exclusion>
            <groupId>org.apache.iceberg</groupId>
            <artifactId>*</artifactId>
          </exclusion>
          <exclusion>
            <groupId>org.apache.hadoop</groupId>
            <artifactId>*</artifactId>
          </exclusion>
        </exclusions>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <configuration>
            <java>
              <includes>
                <include>src/**/*.java</include>
                <include>common/src/**/*.java</include>
              </includes>
            </java>
          </configuration>
        </plugin>
        <plugin>
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.1</version>
          <executions>
            <execution>
              <id>common-sources</id>
              <goals>
                <goal>add-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../common/src/main/java</source>
                </sources>
              </configuration>
            </execution>
            <execution>
              <id>common-tests</id>
              <goals>
                <goal>add-test-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../common/src/test/java</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-jar-plugin</artifactId>
          <configuration>
            <!-- Else a second build would shade the shaded jar. -->
            <forceCreation>true</forceCreation>
          </configuration>
        </plugin>
        <plugin>
          <artifactId>maven-shade-plugin</artifactId>
          <executions>
            <execution>
              <goals>
                <goal>shade</goal>
              </goals>
              <configuration>
                <createDependencyReducedPom>false</createDependencyReducedPom>
                <!-- Spark brings the other codecs. LinkageIT fails if anything is missing. -->
                <artifactSet>
                  <includes>
                    <include>dev.dovetail:*</include>
                    <include>org.apache.parquet:parquet-format-structures</include>
                    <include>org.apache.arrow:arrow-format</include>
                    <include>com.google.flatbuffers:*</include>
                    <include>com.fasterxml.jackson.core:*</include>
                    <include>com.aayushatharva.brotli4j:*</include>
                  </includes>
                </artifactSet>
                <!-- Brotli stays where it is, since its native code finds its classes by name. -->
                <relocations>
                  <relocation>
                    <pattern>org.apache.parquet.format.</pattern>
                    <shadedPattern>dev.dovetail.shaded.parquet.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>shaded.parquet.org.apache.thrift.</pattern>
                    <shadedPattern>dev.dovetail.shaded.thrift.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>org.apache.arrow.flatbuf.</pattern>
                    <shadedPattern>dev.dovetail.shaded.arrow.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>com.google.flatbuffers.</pattern>
                    <shadedPattern>dev.dovetail.shaded.flatbuffers.</shadedPattern>
                  </relocation>
                  <relocation>
                    <pattern>com.fasterxml.jackson.</pattern>
                    <shadedPattern>dev.dovetail.shaded.jackson.</shadedPattern>
                  </relocation>
                </relocations>
                <filters>
                  <filter>
                    <artifact>*:*</artifact>
                    <excludes>
                      <exclude>META-INF/MANIFEST.MF</exclude>
                      <exclude>META-INF/DEPENDENCIES</exclude>
                      <exclude>META-INF/maven/**</exclude>
                      <exclude>META-INF/versions/**</exclude>
                      <exclude>**/module-info.class</exclude>
                    </excludes>
                  </filter>
                </filters>
                <transformers>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                    <resource>META-INF/LICENSE</resource>
                  </transformer>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ApacheNoticeResourceTransformer">
                    <addHeader>false</addHeader>
                  </transformer>
                  <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer"/>
                </transformers>
              </configuration>
            </execution>
          </executions>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <id>old-iceberg</id>
              <phase>pre-integration-test</phase>
              <goals>
                <goal>copy</goal>
              </goals>
              <configuration>
                <artifactItems>
                  <artifactItem>
                    <groupId>org.apache.iceberg</groupId>
                    <artifactId>iceberg-spark-runtime-${spark.line}_${scala.line}</artifactId>
                    <version>${old-iceberg.version}</version>
                    <destFileName>old-iceberg.jar</destFileName>
                  </artifactItem>
                </artifactItems>
              </configuration>
            </execution>
          </executions>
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
                <!-- The packaged jar, beside Spark as it ships: this build's managed versions do not reach these. -->
                <classpathDependencyScopeExclude>compile+runtime</classpathDependencyScopeExclude>
                <additionalClasspathDependencies>
                  <dependency>
                    <groupId>org.apache.spark</groupId>
                    <artifactId>spark-sql_${scala.line}</artifactId>
                    <version>${spark.version}</version>
                  </dependency>
                  <dependency>
                    <groupId>org.apache.iceberg</groupId>
                    <artifactId>iceberg-spark-runtime-${spark.line}_${scala.line}</artifactId>
                    <version>${iceberg.version}</version>
                  </dependency>
                </additionalClasspathDependencies>
                <useManifestOnlyJar>false</useManifestOnlyJar>
                <argLine>${test.jvm.flags}
                  --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
                  --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.net=ALL-UNNAMED
                  --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
                  --add-opens=java.base/java.util.concurrent.atomic=ALL-UNNAMED
                  --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</argLine>
                <environmentVariables>
                  <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
                  <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
                  <SPARK_SCALA_VERSION>${scala.line}</SPARK_SCALA_VERSION>
                </environmentVariables>
                <systemPropertyVariables>
                  <old-iceberg.jar>${project.build.directory}/dependency/old-iceberg.jar</old-iceberg.jar>
                  <log4j2.configurationFile>${project.basedir}/../common/src/test/log4j2.properties</log4j2.configurationFile>
                </systemPropertyVariables>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <profile>
      <id>newer-java-than-spark-supports</id>
      <activation>
        <jdk>[22,)</jdk>
      </activation>
      <properties>
        <skipITs>true</skipITs>
      </properties>
    </profile>
  </profiles>
</project>
