package dev.dovetail.product;

import dev.dovetail.contract.FileRewriterContract;

class RowContractTest extends FileRewriterContract {
  @Override
  protected String rewriterName() {
    return "row";
  }
}
