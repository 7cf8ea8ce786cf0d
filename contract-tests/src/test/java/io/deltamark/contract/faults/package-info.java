/** Faults of the surroundings: the network, the process, the servers and their limits. */
package io.deltamark.contract.faults;
