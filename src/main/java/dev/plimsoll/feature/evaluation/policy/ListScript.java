package dev.plimsoll.feature.evaluation.policy;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.plimsoll.feature.evaluation.result.PolicyResult;
import dev.plimsoll.feature.evaluation.result.ScriptTable;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A script over the whole list of a policy's objects, which is not run again on a list that it has just seen. */
final class ListScript {
    private final LuaField script;
    private final BiFunction<List<CachedObject>, ScriptTable, PolicyResult> read;
    private @Nullable HashCode lastList;
    private @Nullable PolicyResult lastResult;

    ListScript(LuaField script, BiFunction<List<CachedObject>, ScriptTable, PolicyResult> read) {
        this.script = script;
        this.read = read;
    }

    /** Never in batches: a script that counts or compares objects would get them wrong, and nothing shows if it does. */
    PolicyResult run(List<CachedObject> objects) {
        Hasher hasher = Hashing.murmur3_128().newHasher();
        objects.forEach(object -> hasher.putLong(object.fingerprint()));
        HashCode list = hasher.hash();
        if (lastResult == null || !list.equals(lastList) || !script.repeatable()) {
            lastResult = null;
            lastResult = read.apply(objects, script.onList(objects));
            lastList = list;
        }
        return lastResult;
    }
}
