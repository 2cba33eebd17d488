/** Whether two sets of Parquet files hold the same rows, as parquet-java reads them. */
@NullMarked
package dev.dovetail.verify;

import org.jspecify.annotations.NullMarked;
