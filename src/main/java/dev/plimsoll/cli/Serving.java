package dev.plimsoll.cli;

import dev.plimsoll.cluster.Bundled;
import dev.plimsoll.cluster.Controllers;
import io.quarkus.runtime.Quarkus;
import java.util.concurrent.Callable;
import org.jboss.logging.Logger;

/** A command that opens ports and runs controllers. Any other command is a plain {@code Callable<Integer>}. */
interface Serving extends Callable<Integer> {
    /** Asked once, before Quarkus boots. The result's parts can then be injected. */
    ServeOptions serveOptions();

    /** Runs the controllers until the process is told to stop. */
    @Override
    default Integer call() throws Exception {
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
