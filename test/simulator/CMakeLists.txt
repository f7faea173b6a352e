# Tests of the simulator, through the driver API.
