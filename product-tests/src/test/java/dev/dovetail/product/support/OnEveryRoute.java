package dev.dovetail.product.support;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each {@link Route}. */
@Retention(RetentionPolicy.RUNTIME)
@ParameterizedTest
@EnumSource(Route.class)
public @interface OnEveryRoute {}
