package dev.dovetail.product;

import dev.dovetail.contract.FileRewriterContract;

class PageContractTest extends FileRewriterContract {
  @Override
  protected String rewriterName() {
    return "page";
  }
}
