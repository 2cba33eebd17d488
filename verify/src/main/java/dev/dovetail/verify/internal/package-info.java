/** Reading through parquet-java, and the comparison of schemas and of rows. Not API. */
@NullMarked
package dev.dovetail.verify.internal;

import org.jspecify.annotations.NullMarked;
