package io.deltamark.cli.pipeline;

import io.deltamark.core.TableSelector;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * How to keep pulling.
 *
 * @param watched where to look for tables that nobody captures
 */
public record FollowOptions(
    Duration interval,
    Optional<TableSelector> watched,
    Optional<InetSocketAddress> metricsAddress) {}
