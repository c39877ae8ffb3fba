/** What the sandbox and the tests build a throwaway cluster with: child processes, ports and temporary folders. */
@NullMarked
package dev.plimsoll.sandbox;

import org.jspecify.annotations.NullMarked;
