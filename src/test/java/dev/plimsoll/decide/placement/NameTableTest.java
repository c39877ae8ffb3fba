package dev.plimsoll.decide.placement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import net.jqwik.api.constraints.UniqueElements;

class NameTableTest {
    @Property(seed = "5", tries = 100)
    void findsWhatTheListFinds(
            @ForAll @UniqueElements List<@Chars({'a', 'b', 'é'}) @StringLength(max = 20) String> names) {
        NameTable table = new NameTable(names);
        names.stream().flatMap(name -> Stream.of(name, name + "a")).forEach(name -> {
            byte[] quoted = ('"' + name + '"').getBytes(UTF_8);
            assertThat(table.indexOf(quoted, 1, quoted.length - 1))
                    .isEqualTo(names.contains(name) ? names.indexOf(name) : names.size());
        });
    }
}
