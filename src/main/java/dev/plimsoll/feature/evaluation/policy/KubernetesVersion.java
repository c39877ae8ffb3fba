package dev.plimsoll.feature.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.text.BadInputException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An API server's version as major.minor.patch. A vendor's suffix is not a pre-release, so it is cut off. */
public record KubernetesVersion(String text) {
    private static final Pattern GIT_VERSION =
            Pattern.compile("v?(\\d{1,9})\\.(\\d{1,9})(?:\\.(\\d{1,9}))?(?:[-+].*)?");

    public static KubernetesVersion parse(String gitVersion) {
        Matcher parts = GIT_VERSION.matcher(gitVersion.strip());
        if (!parts.matches()) {
            throw new BadInputException("\"" + gitVersion + "\" is not a Kubernetes version, such as 1.29.3");
        }
        return new KubernetesVersion(Integer.parseInt(parts.group(1)) + "." + Integer.parseInt(parts.group(2)) + "."
                + Integer.parseInt(requireNonNullElse(parts.group(3), "0")));
    }

    @Override
    public String toString() {
        return text;
    }
}
