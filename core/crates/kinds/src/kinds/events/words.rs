//! The words that an EventSource or a Sensor chooses among.

crate::words! {
    /// How filters combine. Absent means `and`.
    pub enum Logic { And = "and", Or = "or" }
}

crate::words! {
    pub enum Comparator { AtLeast = ">=", Above = ">", Equal = "=", Unequal = "!=", Below = "<", AtMost = "<=" }
}

crate::words! {
    pub enum ValueType { Bool = "bool", Number = "number", String = "string" }
}

crate::words! {
    pub enum ParameterOperation { Overwrite = "overwrite", Append = "append", Prepend = "prepend" }
}

crate::words! {
    pub enum ObjectOperation { Create = "create", Update = "update", Patch = "patch", Delete = "delete" }
}

crate::words! {
    pub enum WorkflowOperation {
        Submit = "submit",
        SubmitFrom = "submit-from",
        Suspend = "suspend",
        Resubmit = "resubmit",
        Retry = "retry",
        Resume = "resume",
        Terminate = "terminate",
        Stop = "stop",
    }
}

crate::words! {
    pub enum ResourceEvent { Add = "ADD", Update = "UPDATE", Delete = "DELETE" }
}
