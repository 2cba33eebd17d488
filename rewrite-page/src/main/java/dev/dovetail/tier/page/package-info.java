/** The page tier: small row groups become full ones, with as few pages decoded as can be. */
@NullMarked
package dev.dovetail.tier.page;

import org.jspecify.annotations.NullMarked;
