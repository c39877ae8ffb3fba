package dev.plimsoll.decide;

import java.util.List;

/**
 * What one pass decided.
 *
 * @param actions in order; none that would change nothing
 * @param state for the next pass, and for explanations
 * @param reasons lasting states that users should hear of, such as why a node stays hot
 */
public record Decision<S>(List<Action> actions, S state, List<Reason> reasons) {
    public Decision {
        actions = List.copyOf(actions);
        reasons = List.copyOf(reasons);
    }

    public <A extends Action> List<A> actions(Class<A> type) {
        return actions.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
