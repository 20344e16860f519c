#pragma once

long long sum_of_powers(int count);
