package dev.dovetail.tpcds;

import io.trino.tpcds.Scaling;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.generator.StoreSalesGeneratorColumn;
import io.trino.tpcds.random.RandomNumberStream;
import io.trino.tpcds.random.RandomValueGenerator;
import io.trino.tpcds.row.StoreSalesRow;
import io.trino.tpcds.row.generator.RowGeneratorResult;
import io.trino.tpcds.row.generator.StoreSalesRowGenerator;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * Runs the TPC-DS generator from any row. The generator can only skip whole tickets, of 8 to 16
 * rows each, so this class replays the one random stream that decides their lengths.
 */
final class Tickets {
  private static final int TICKETS_PER_MARK = 1024;

  /** The first row of every {@link #TICKETS_PER_MARK}-th ticket. */
  private final long[] marks;

  private final int scaleFactor;
  private final Session session;

  Tickets(long rowCount) {
    LongStream.Builder firstRows = LongStream.builder();
    RandomNumberStream lengths = lengthsFrom(0);
    long tickets = 0;
    for (long row = 0; row < rowCount; row += nextLength(lengths)) {
      if (tickets++ % TICKETS_PER_MARK == 0) {
        firstRows.add(row);
      }
    }
    marks = firstRows.build().toArray();
    int scale = 1;
    while (new Scaling(scale).getRowCount(Table.STORE_SALES) < tickets) {
      scale++;
    }
    scaleFactor = scale;
    session = Session.getDefaultSession().withScale(scale).withTable(Table.STORE_SALES);
  }

  int scaleFactor() {
    return scaleFactor;
  }

  Rows generate(long first, int count) {
    int found = Arrays.binarySearch(marks, first);
    int mark = found >= 0 ? found : -found - 2;
    long ticket = (long) mark * TICKETS_PER_MARK;
    long row = marks[mark];
    RandomNumberStream lengths = lengthsFrom(ticket);
    for (long next = row + nextLength(lengths); next <= first; next += nextLength(lengths)) {
      row = next;
      ticket++;
    }

    StoreSalesRowGenerator generator = new StoreSalesRowGenerator();
    long ticketNumber = ticket + 1;
    generator.skipRowsUntilStartingRowNumber(ticketNumber);
    Rows rows = new Rows(count);
    for (; row < first + count; row++) {
      RowGeneratorResult result =
          generator.generateRowAndChildRows(ticketNumber, session, null, null);
      if (row >= first) {
        SaleValues.copy(
            (StoreSalesRow) result.getRowAndChildRows().get(0), rows, (int) (row - first));
      }
      if (result.shouldEndRow()) {
        generator.consumeRemainingSeedsForRow();
        ticketNumber++;
      }
    }
    return rows;
  }

  private static RandomNumberStream lengthsFrom(long ticket) {
    RandomNumberStream stream =
        new StoreSalesRowGenerator()
            .getRandomNumberStream(StoreSalesGeneratorColumn.SS_TICKET_NUMBER);
    stream.skipRows(ticket);
    return stream;
  }

  private static int nextLength(RandomNumberStream lengths) {
    return RandomValueGenerator.generateUniformRandomInt(8, 16, lengths);
  }
}
