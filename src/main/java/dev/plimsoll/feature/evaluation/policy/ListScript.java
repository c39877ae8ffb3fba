package dev.plimsoll.feature.evaluation.policy;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.plimsoll.feature.evaluation.result.Result;
import dev.plimsoll.feature.evaluation.result.Returned;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A script over the whole list of a policy's objects, which is not run again on a list that it has just seen. */
final class ListScript {
    private final Script script;
    private final BiFunction<List<Candidate>, Returned, Result> read;
    private @Nullable HashCode lastList;
    private @Nullable Result lastResult;

    ListScript(Script script, BiFunction<List<Candidate>, Returned, Result> read) {
        this.script = script;
        this.read = read;
    }

    /** Never in batches: a script that counts or compares objects would get them wrong, and nothing shows if it does. */
    Result run(List<Candidate> objects) {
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
