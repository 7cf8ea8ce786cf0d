package io.deltamark.contract.faults;

/** Every fault of the surroundings, for a database on a server of the sandbox's. */
public abstract class FaultContract
    implements TargetFaultContract,
        ConnectionFaultContract,
        ProcessFaultContract,
        ConsumerContract,
        LargeRowContract {}
