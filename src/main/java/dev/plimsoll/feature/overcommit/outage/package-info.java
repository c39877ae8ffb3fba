/** Keeps nodes inflated while no replica answers, with admission policies that it registers and proves. */
@NullMarked
package dev.plimsoll.feature.overcommit.outage;

import org.jspecify.annotations.NullMarked;
