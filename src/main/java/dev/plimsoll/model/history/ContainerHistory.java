package dev.plimsoll.model.history;

import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;

/** What one container of a workload has used: in each hour, the most in any one of its pods. */
public record ContainerHistory(String name, Week cpu, Week memory) {
    public static ContainerHistory empty(String name) {
        return new ContainerHistory(name, Week.EMPTY, Week.EMPTY);
    }

    public Week of(ResourceName resource) {
        return resource == ResourceName.CPU ? cpu : memory;
    }

    /** A negative amount is not known. */
    public ContainerHistory with(long hour, Size use) {
        return new ContainerHistory(name, cpu.with(hour, use.cpuMillis()), memory.with(hour, use.memoryBytes()));
    }

    public ContainerHistory merge(ContainerHistory other) {
        return new ContainerHistory(name, cpu.merge(other.cpu), memory.merge(other.memory));
    }

    /** Whether nothing was seen in the week up to that hour. */
    public boolean expired(long hour) {
        return Math.max(cpu.lastHour(), memory.lastHour()) <= hour - Week.HOURS;
    }
}
