package dev.plimsoll.cli.serve;

import dev.plimsoll.cli.ExitCodes;
import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.http.ConnectionLimits;
import dev.plimsoll.runtime.lease.Leadership;
import dev.plimsoll.runtime.loop.Controllers;
import io.quarkus.runtime.Quarkus;
import java.util.concurrent.Callable;
import org.jboss.logging.Logger;

/** A command that opens ports and runs controllers. Any other command is a plain {@code Callable<Integer>}. */
public interface Serving extends Callable<Integer> {
    /** Asked once, before Quarkus boots. The result's parts can then be injected. */
    ServeOptions serveOptions();

    /** For a command that runs under the role of the operator that it replaces. */
    default void leadAloneUnlessAllowedALease() {
        String namespace = Launch.options().settings.namespace();
        if (!Launch.api().may("update", ResourceType.LEASE, "", namespace)) {
            Logger.getLogger(Serving.class)
                    .infof("this role may not hold a Lease in %s, so run only one replica", namespace);
            Beans.get(Leadership.class).leadAlone();
        }
    }

    /** Runs the controllers until the process is told to stop. */
    @Override
    default Integer call() throws Exception {
        Beans.get(ConnectionLimits.class).enforce();
        // Connecting first reports a bad kubeconfig as bad input, not as a bean that failed.
        Launch.api();
        Controllers controllers = Beans.get(Controllers.class);
        try {
            controllers.start();
            Logger.getLogger(Serving.class)
                    .infof(
                            "Plimsoll %s is serving on %s",
                            Bundled.version(), Launch.options().address());
            Quarkus.waitForExit();
        } finally {
            controllers.stop();
        }
        return ExitCodes.DONE;
    }
}
