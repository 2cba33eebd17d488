/** The engine's pipeline: inputs are admitted, cut into row groups, built by column and placed. */
@NullMarked
package dev.dovetail.engine.internal;

import org.jspecify.annotations.NullMarked;
