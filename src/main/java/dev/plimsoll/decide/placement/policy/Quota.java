package dev.plimsoll.decide.placement.policy;

import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.TasPolicyId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * A limit on something that policies share, for each namespace and in all.
 *
 * @param unit what is counted, to follow a number in a message
 */
record Quota(String unit, int perNamespace, int total) {
    private record Request(TasPolicyId policy, Map<String, Integer> items, long namespaceUse) {}

    /** Items that several policies ask for count once. */
    private static final class Use {
        private final Set<String> items = new HashSet<>();
        private long amount;

        boolean add(Map<String, Integer> wanted, int limit) {
            long more = wanted.entrySet().stream()
                    .filter(item -> !items.contains(item.getKey()))
                    .mapToLong(Map.Entry::getValue)
                    .sum();
            if (amount + more > limit) {
                return false;
            }
            items.addAll(wanted.keySet());
            amount += more;
            return true;
        }
    }

    /**
     * The policies that do not fit, each with why. In a namespace the older come first. When the total runs out, the
     * namespaces that use most lose, so that none can starve another by coming early; Plimsoll's own loses last.
     *
     * @param needs a policy's items, with the amount of each
     */
    Map<TasPolicyId, String> exceededBy(
            List<PlacementPolicy> oldestFirst,
            Function<PlacementPolicy, Map<String, Integer>> needs,
            String ownNamespace) {
        Map<TasPolicyId, String> refused = new HashMap<>();
        Map<String, Use> byNamespace = new HashMap<>();
        List<Request> requests = new ArrayList<>();
        for (PlacementPolicy policy : oldestFirst) {
            String namespace = policy.id().namespace();
            Use use = byNamespace.computeIfAbsent(namespace, absent -> new Use());
            Map<String, Integer> items = needs.apply(policy);
            if (use.add(items, perNamespace)) {
                requests.add(new Request(policy.id(), items, namespace.equals(ownNamespace) ? 0 : use.amount));
            } else {
                refused.put(
                        policy.id(),
                        "it would take the policies of namespace " + namespace + " past their limit of " + perNamespace
                                + " " + unit);
            }
        }
        requests.sort(Comparator.comparingLong(Request::namespaceUse));
        Use all = new Use();
        for (Request request : requests) {
            if (!all.add(request.items(), total)) {
                refused.put(request.policy(), "it would take all policies past their limit of " + total + " " + unit);
            }
        }
        return refused;
    }
}
