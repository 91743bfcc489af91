//! The operations that WGSL has, and the IR has not in that form.

use crate::common::{Form, natives};

natives! {
    pub enum Native {
        /// Its operand, in an expression that is not constant. It must be given a name.
        Deferred = Pure, Form::Transparent;
        UniformLoad = Write, Form::postfix("workgroupUniformLoad(&$0)");

        Sample = Convergent, Form::call("textureSample");
        SampleBias = Convergent, Form::call("textureSampleBias");
        SampleCompare = Convergent, Form::call("textureSampleCompare");
        SampleLevel = Pure, Form::call("textureSampleLevel");
        SampleGrad = Pure, Form::call("textureSampleGrad");
        SampleCompareLevel = Pure, Form::call("textureSampleCompareLevel");
        Gather = Pure, Form::call("textureGather");
        GatherCompare = Pure, Form::call("textureGatherCompare");
        Fetch = Pure, Form::call("textureLoad");
        /// From a storage texture, which may be written meanwhile.
        Load = Read, Form::call("textureLoad");
        Store = Write, Form::call("textureStore");
        Dimensions = Pure, Form::call("textureDimensions");
        Layers = Pure, Form::call("textureNumLayers");
        Levels = Pure, Form::call("textureNumLevels");
        Samples = Pure, Form::call("textureNumSamples");
    }
}
