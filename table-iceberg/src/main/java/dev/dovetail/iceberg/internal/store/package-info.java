/** Reaching a table's files, and plain folders on HDFS and S3: ranges, retries and listings. */
@NullMarked
package dev.dovetail.iceberg.internal.store;

import org.jspecify.annotations.NullMarked;
