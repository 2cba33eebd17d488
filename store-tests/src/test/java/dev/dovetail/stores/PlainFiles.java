package dev.dovetail.stores;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.example.GroupReadSupport;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Plain files on a store, written and read by parquet-java and moved by a stock {@code FileIO}. */
record PlainFiles(SupportsPrefixOperations io, Path scratch) {
  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message m { required int32 id; }");

  /** A file of one row. */
  byte[] bytes(int id) throws IOException {
    Path file = scratch.resolve(UUID.randomUUID().toString());
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withConf(new PlainParquetConfiguration())
            .withType(SCHEMA)
            .build()) {
      writer.write(new SimpleGroup(SCHEMA).append("id", id));
    }
    return Files.readAllBytes(file);
  }

  void put(String location, int id) throws IOException {
    put(location, bytes(id));
  }

  void put(String location, byte[] bytes) throws IOException {
    try (OutputStream out = io.newOutputFile(location).create()) {
      out.write(bytes);
    }
  }

  /** Of all files under a folder, hidden or not. */
  List<String> names(String folder) {
    List<String> names = new ArrayList<>();
    for (FileInfo file : io.listPrefix(folder + "/")) {
      names.add(file.location().substring(folder.length() + 1));
    }
    Collections.sort(names);
    return names;
  }

  List<Integer> ids(String location) throws IOException {
    Path copy = scratch.resolve(UUID.randomUUID().toString());
    try (InputStream in = io.newInputFile(location).newStream()) {
      Files.copy(in, copy);
    }
    List<Integer> ids = new ArrayList<>();
    try (ParquetReader<Group> reader =
        ParquetReader.builder(new GroupReadSupport(), new org.apache.hadoop.fs.Path(copy.toUri()))
            .build()) {
      for (Group row; (row = reader.read()) != null; ) {
        ids.add(row.getInteger("id", 0));
      }
    }
    return ids;
  }
}
