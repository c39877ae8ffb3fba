package dev.plimsoll.admission.tls;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.net.Socket;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/** Presents whichever identity is current at each handshake, so that a renewal needs no new listener. */
final class SwitchingKeyManager extends X509ExtendedKeyManager {
    private final Supplier<Optional<TlsIdentity>> current;
    // A handshake asks for the alias, the key and the chain in turn, and must get one identity's even during a switch.
    private final Cache<String, TlsIdentity> byAlias =
            CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(4).build();

    SwitchingKeyManager(Supplier<Optional<TlsIdentity>> current) {
        this.current = current;
    }

    private @Nullable String alias(String... keyTypes) {
        return current.get()
                .filter(identity -> List.of(keyTypes).contains(identity.key().getAlgorithm()))
                .map(identity -> {
                    String alias =
                            HexFormat.of().formatHex(identity.certificate().getSignature());
                    byAlias.put(alias, identity);
                    return alias;
                })
                .orElse(null);
    }

    @Override
    public X509Certificate @Nullable [] getCertificateChain(String alias) {
        TlsIdentity identity = byAlias.getIfPresent(alias);
        return identity == null ? null : identity.chain().toArray(X509Certificate[]::new);
    }

    @Override
    public @Nullable PrivateKey getPrivateKey(String alias) {
        TlsIdentity identity = byAlias.getIfPresent(alias);
        return identity == null ? null : identity.key();
    }

    @Override
    public @Nullable String chooseEngineServerAlias(String keyType, Principal[] issuers, SSLEngine engine) {
        return alias(keyType);
    }

    @Override
    public @Nullable String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
        return alias(keyType);
    }

    @Override
    public @Nullable String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
        return alias(keyTypes);
    }

    @Override
    public @Nullable String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
        return alias(keyTypes);
    }

    @Override
    public String[] getServerAliases(String keyType, Principal[] issuers) {
        return Stream.ofNullable(alias(keyType)).toArray(String[]::new);
    }

    @Override
    public String[] getClientAliases(String keyType, Principal[] issuers) {
        return getServerAliases(keyType, issuers);
    }
}
