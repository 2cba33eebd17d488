/** One random job of the contract, and the call into the engine that runs it. */
@NullMarked
package dev.dovetail.contract.internal;

import org.jspecify.annotations.NullMarked;
