package dev.dovetail.iceberg.internal;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.Table;

/** A table with one method replaced, for those of Iceberg's classes that take no settings. */
final class TableOverride {
  private TableOverride() {}

  static Table of(Table table, String methodName, Supplier<Object> answer) {
    return (Table)
        Proxy.newProxyInstance(
            Table.class.getClassLoader(),
            new Class<?>[] {Table.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals(methodName)) {
                return answer.get();
              }
              try {
                return method.invoke(table, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            });
  }
}
