package dev.dovetail.contract.internal;

import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;

/** Fixes the seed of random tests, and lets system properties change it and lengthen the run. */
public final class Seeding implements AroundPropertyHook {
  public static long seed() {
    return Long.getLong("dovetail.seed", 1);
  }

  public static int tries(int usual) {
    return usual * Integer.getInteger("dovetail.tries", 1);
  }

  @Override
  public PropertyExecutionResult aroundProperty(
      PropertyLifecycleContext context, PropertyExecutor property) throws Throwable {
    PropertyAttributes attributes = context.attributes();
    // Each rewriter meets other jobs, so that together they cover more.
    attributes.setSeed(Long.toString(31 * seed() + context.containerClass().getName().hashCode()));
    attributes.tries().ifPresent(usual -> attributes.setTries(tries(usual)));
    return property.execute();
  }
}
