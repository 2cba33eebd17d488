/** Parquet in and out through parquet-java and DuckDB. No code of Dovetail's takes part. */
@NullMarked
package dev.dovetail.contract.internal.io;

import org.jspecify.annotations.NullMarked;
