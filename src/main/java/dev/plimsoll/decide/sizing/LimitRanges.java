package dev.plimsoll.decide.sizing;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;

import com.google.common.collect.ImmutableListMultimap;
import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.model.ContainerResources;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Quantities;
import io.fabric8.kubernetes.api.model.LimitRangeItem;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The requests that each namespace's LimitRanges admit. */
public record LimitRanges(ImmutableListMultimap<String, LimitRangeItem> byNamespace) {
    /** The resize, with no request lower than they allow; empty if nothing is left of it. */
    public Optional<ResizePod> admissible(ResizePod resize) {
        Map<String, Size> requests = new HashMap<>();
        for (ContainerResources container : resize.pod().shape().containers()) {
            String namespace = resize.pod().namespace();
            Size wanted = resize.requests()
                    .getOrDefault(container.name(), container.requests())
                    .max(new Size(least(namespace, container, CPU), least(namespace, container, MEMORY)));
            if (!wanted.equals(container.requests())) {
                requests.put(container.name(), wanted);
            }
        }
        return requests.isEmpty()
                ? Optional.empty()
                : Optional.of(new ResizePod(resize.pod(), Map.copyOf(requests), resize.why()));
    }

    /** A bound on the whole pod is kept by holding each container to it, or to the request with which it was admitted. */
    private long least(String namespace, ContainerResources container, ResourceName resource) {
        long present = resource.of(container.requests());
        long least = 0;
        for (LimitRangeItem item : byNamespace.get(namespace)) {
            least = Math.max(least, resource.amount(quantity(item.getMin(), resource)));
            long ratioMillis = Quantities.millis(quantity(item.getMaxLimitRequestRatio(), resource));
            if (ratioMillis > 0) {
                long unit = SizeTargets.unit(resource);
                long byRatio = (long) Math.ceil(resource.of(container.limits()) * 1000.0 / ratioMillis / unit) * unit;
                least = Math.max(least, byRatio);
            }
        }
        return Math.min(least, present);
    }

    private static String quantity(@Nullable Map<String, Quantity> amounts, ResourceName resource) {
        return amounts == null ? "" : String.valueOf(amounts.get(resource.toString()));
    }
}
