package dev.dovetail.tpcds;

import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_COUPON_AMT;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_EXT_LIST_PRICE;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_EXT_SALES_PRICE;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_EXT_TAX;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_EXT_WHOLESALE_COST;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_LIST_PRICE;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_NET_PAID;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_NET_PAID_INC_TAX;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_NET_PROFIT;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_QUANTITY;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_SALES_PRICE;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_PRICING_WHOLESALE_COST;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_ADDR_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_CDEMO_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_CUSTOMER_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_DATE_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_HDEMO_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_ITEM_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_PROMO_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_STORE_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_SOLD_TIME_SK;
import static io.trino.tpcds.generator.StoreSalesGeneratorColumn.SS_TICKET_NUMBER;

import io.trino.tpcds.generator.StoreSalesGeneratorColumn;
import io.trino.tpcds.row.StoreSalesRow;
import io.trino.tpcds.row.TableRowWithNulls;
import io.trino.tpcds.type.Pricing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Takes the numbers out of a generated row. The generator's public way is text, whose formatting
 * costs several times as much as generating the row, so fields without a getter are read directly.
 */
final class SaleValues {
  private static final VarHandle NULLS = field(TableRowWithNulls.class, "nullBitMap");
  private static final VarHandle TIME = field(StoreSalesRow.class, "ssSoldTimeSk");
  private static final VarHandle CDEMO = field(StoreSalesRow.class, "ssSoldCdemoSk");
  private static final VarHandle HDEMO = field(StoreSalesRow.class, "ssSoldHdemoSk");
  private static final VarHandle ADDRESS = field(StoreSalesRow.class, "ssSoldAddrSk");
  private static final VarHandle STORE = field(StoreSalesRow.class, "ssSoldStoreSk");
  private static final VarHandle PROMOTION = field(StoreSalesRow.class, "ssSoldPromoSk");
  private static final long NO_KEY = -1;

  private final long nulls;
  private final Rows rows;
  private final int row;
  private int column;

  private SaleValues(long nulls, Rows rows, int row) {
    this.nulls = nulls;
    this.rows = rows;
    this.row = row;
  }

  static void copy(StoreSalesRow sale, Rows rows, int row) {
    SaleValues out = new SaleValues((long) NULLS.get((TableRowWithNulls) sale), rows, row);
    out.key(SS_SOLD_DATE_SK, sale.getSsSoldDateSk());
    out.key(SS_SOLD_TIME_SK, (long) TIME.get(sale));
    out.key(SS_SOLD_ITEM_SK, sale.getSsSoldItemSk());
    out.key(SS_SOLD_CUSTOMER_SK, sale.getSsSoldCustomerSk());
    out.key(SS_SOLD_CDEMO_SK, (long) CDEMO.get(sale));
    out.key(SS_SOLD_HDEMO_SK, (long) HDEMO.get(sale));
    out.key(SS_SOLD_ADDR_SK, (long) ADDRESS.get(sale));
    out.key(SS_SOLD_STORE_SK, (long) STORE.get(sale));
    out.key(SS_SOLD_PROMO_SK, (long) PROMOTION.get(sale));
    out.key(SS_TICKET_NUMBER, sale.getSsTicketNumber());
    Pricing pricing = sale.getSsPricing();
    out.number(SS_PRICING_QUANTITY, pricing.getQuantity());
    out.number(SS_PRICING_WHOLESALE_COST, pricing.getWholesaleCost().getNumber());
    out.number(SS_PRICING_LIST_PRICE, pricing.getListPrice().getNumber());
    out.number(SS_PRICING_SALES_PRICE, pricing.getSalesPrice().getNumber());
    // The generator prints the coupon in the discount's column too.
    out.number(SS_PRICING_COUPON_AMT, pricing.getCouponAmount().getNumber());
    out.number(SS_PRICING_EXT_SALES_PRICE, pricing.getExtSalesPrice().getNumber());
    out.number(SS_PRICING_EXT_WHOLESALE_COST, pricing.getExtWholesaleCost().getNumber());
    out.number(SS_PRICING_EXT_LIST_PRICE, pricing.getExtListPrice().getNumber());
    out.number(SS_PRICING_EXT_TAX, pricing.getExtTax().getNumber());
    out.number(SS_PRICING_COUPON_AMT, pricing.getCouponAmount().getNumber());
    out.number(SS_PRICING_NET_PAID, pricing.getNetPaid().getNumber());
    out.number(SS_PRICING_NET_PAID_INC_TAX, pricing.getNetPaidIncludingTax().getNumber());
    out.number(SS_PRICING_NET_PROFIT, pricing.getNetProfit().getNumber());
  }

  private void key(StoreSalesGeneratorColumn source, long key) {
    number(source, key == NO_KEY ? Rows.NULL : key);
  }

  private void number(StoreSalesGeneratorColumn source, long value) {
    int bit = source.getGlobalColumnNumber() - SS_SOLD_DATE_SK.getGlobalColumnNumber();
    rows.set(row, column++, (nulls & (1L << bit)) != 0 ? Rows.NULL : Math.toIntExact(value));
  }

  private static VarHandle field(Class<?> owner, String name) {
    try {
      return MethodHandles.privateLookupIn(owner, MethodHandles.lookup())
          .findVarHandle(owner, name, long.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of io.trino.tpcds has no field " + name, e);
    }
  }
}
