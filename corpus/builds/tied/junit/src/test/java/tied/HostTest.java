package tied;

class HostTest extends Contract {}
