package dev.plimsoll.evaluation.policy;

import com.google.common.hash.Hashing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/** A script over lists of objects, which is not run again on a list that it has just seen. */
final class ListScript<R> {
    private static final int LONGEST_BATCH = 1000;
    private static final int USUAL_BATCH = 200;

    private final Script script;
    private final BiFunction<List<Candidate>, Returned, R> read;
    private Map<List<Candidate>, R> remembered = Map.of();

    ListScript(Script script, BiFunction<List<Candidate>, Returned, R> read) {
        this.script = script;
        this.read = read;
    }

    R whole(List<Candidate> objects) {
        return each(List.of(objects)).get(0);
    }

    /** One call for a short list. For a long one, batches keep each call within its limits. */
    List<R> inBatches(List<Candidate> objects) {
        return each(objects.size() <= LONGEST_BATCH ? List.of(objects) : cut(objects));
    }

    /** The cuts follow from names, not positions, so that adding or removing an object disturbs one batch. */
    private static List<List<Candidate>> cut(List<Candidate> objects) {
        List<List<Candidate>> batches = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= objects.size(); end++) {
            int name = Hashing.murmur3_32_fixed()
                    .hashInt(objects.get(end - 1).key().hashCode())
                    .asInt();
            if (name % USUAL_BATCH == 0 || end - start == LONGEST_BATCH || end == objects.size()) {
                batches.add(List.copyOf(objects.subList(start, end)));
                start = end;
            }
        }
        return batches;
    }

    private List<R> each(List<List<Candidate>> batches) {
        Map<List<Candidate>, R> seen = new HashMap<>();
        List<R> results = new ArrayList<>();
        for (List<Candidate> batch : batches) {
            R known = remembered.get(batch);
            R result = known != null ? known : read.apply(batch, script.onList(batch));
            seen.put(batch, result);
            results.add(result);
        }
        remembered = script.repeatable() ? seen : Map.of();
        return results;
    }
}
