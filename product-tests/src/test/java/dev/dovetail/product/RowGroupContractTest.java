package dev.dovetail.product;

import dev.dovetail.contract.FileRewriterContract;

class RowGroupContractTest extends FileRewriterContract {
  @Override
  protected String rewriterName() {
    return "rowgroup";
  }
}
