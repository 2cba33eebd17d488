package dev.dovetail.iceberg.internal.table;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.iceberg.Table;

/** A table with one method replaced, for those of Iceberg's classes that take no settings. */
public final class TableOverride {
  private TableOverride() {}

  public static Table of(Table table, String methodName, Supplier<Object> answer) {
    return of(Table.class, table, methodName, answer);
  }

  /** The same for a part of a table, such as its operations. */
  public static <T> T of(Class<T> type, T target, String methodName, Supplier<Object> answer) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              if (method.getName().equals(methodName)) {
                return answer.get();
              }
              try {
                return method.invoke(target, arguments);
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            }));
  }
}
