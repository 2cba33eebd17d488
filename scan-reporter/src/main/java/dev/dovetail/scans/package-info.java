/** The reporter that query engines load, and the log of scans that it keeps for each table. */
@NullMarked
package dev.dovetail.scans;

import org.jspecify.annotations.NullMarked;
